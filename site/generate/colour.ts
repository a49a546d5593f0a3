// Any accent must stay readable, so each theme gets the nearest shade of it that is.

type Rgb = number[];

/** The surface of each theme that is closest to an accent, as in styles/tokens.css. */
const HARDEST_SURFACE = { light: "#f1efe9", dark: "#1c2029" };
/** How much of the accent a tinted background holds, at most. */
const TINT = 0.14;
/** WCAG asks for 4.5. The rest is room for rounding. */
const MIN_CONTRAST = 4.7;

const parse = (hex: string): Rgb => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));

const format = (rgb: Rgb): string =>
  `#${rgb.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;

const mix = (from: string, to: string, amount: number): string =>
  format(parse(from).map((value, i) => value + (parse(to)[i] - value) * amount));

function luminance(hex: string): number {
  const [r, g, b] = parse(hex).map((value) =>
    value <= 10.31 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

/** WCAG's contrast ratio of two colours written as #rrggbb, from 1 to 21. */
export function contrast(a: string, b: string): number {
  const [darker, lighter] = [luminance(a), luminance(b)].sort((x, y) => x - y);
  return (lighter + 0.05) / (darker + 0.05);
}

/** The same hue at full brightness. Mixing in white alone would turn a dark colour grey. */
function brightest(hex: string): string {
  const top = Math.max(...parse(hex));
  return top < 32 ? hex : format(parse(hex).map((value) => (value * 255) / top));
}

export function readableAccent(accent: string, theme: "light" | "dark"): string {
  const surface = HARDEST_SURFACE[theme];
  const stops = theme === "light" ? [accent, "#000000"] : [accent, brightest(accent), "#ffffff"];
  for (let stop = 1; stop < stops.length; stop++) {
    for (let percent = 0; percent < 100; percent++) {
      const shade = mix(stops[stop - 1], stops[stop], percent / 100);
      if (contrast(shade, mix(surface, shade, TINT)) >= MIN_CONTRAST) return shade;
    }
  }
  return stops.at(-1)!;
}
