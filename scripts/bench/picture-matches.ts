// Model-labelled requests for the sample photographs. None was used to choose the rule for a match.
import { join } from "node:path";
import { findImages } from "../../lib/images.ts";
import { root } from "../../lib/kit/system/settings.ts";

/** One request for each sample, and the samples that would answer it. */
const PRESENT: Record<string, string[]> = {
  "a woman in a space suit": ["astronaut"],
  "a white ball with red stitches": ["baseball"],
  "a honeybee collecting nectar": ["bee"],
  "a suspension bridge over a river": ["bridge"],
  "a fairy-tale castle": ["castle"],
  "a tabby's face": ["cat"],
  "a piece of wooden furniture": ["chair"],
  "slices of lemon and lime": ["citrus-fruit"],
  "an espresso": ["coffee"],
  "cattle in a field": ["cow"],
  "a crustacean": ["crab"],
  "an alligator on a river bank": ["crocodile"],
  "a hydroelectric dam": ["dam"],
  "a police dog": ["dog"],
  "a skillet": ["frying-pan"],
  "a hammer": ["hammer"],
  poultry: ["hens"],
  "a young cat": ["kitten", "cat"],
  "an Australian marsupial": ["koala"],
  "a valley between high peaks": ["mountains"],
  "a night bird on a branch": ["owl"],
  "a black and white bear": ["panda"],
  "a colourful tropical bird": ["parrot"],
  "someone using a tripod": ["photographer"],
  bedding: ["pillow"],
  "a polar bear": ["polar-bear"],
  "a launch pad": ["rocket"],
  "a woolly lamb": ["sheep"],
};

const ABSENT = [
  ...["a motorbike", "a bowl of soup", "a penguin", "a chess board", "a washing machine"],
  ...["a rainbow", "a backpack", "a lion", "a swimming pool", "a trumpet", "a strawberry"],
  ...["a hot air balloon", "a wristwatch", "a camel", "a bookshelf", "a dolphin", "a candle"],
  ...["a school classroom", "a computer keyboard", "a Christmas tree"],
];

export async function matches() {
  process.env.IMAGES_DIR = join(root, "images");
  const [missed, invented]: string[][] = [[], []];
  let rankedFirst = 0;
  for (const [request, names] of Object.entries(PRESENT)) {
    const [best] = await findImages(request);
    const right = names.some((name) => best.id === `${name}.jpg`);
    if (right) rankedFirst++;
    if (!right || !best.matches) missed.push(request);
  }
  for (const request of ABSENT) {
    if ((await findImages(request))[0].matches) invented.push(request);
  }
  const present = Object.keys(PRESENT).length;
  return {
    present,
    rankedFirst,
    firstAndAMatch: present - missed.length,
    absent: ABSENT.length,
    saidNone: ABSENT.length - invented.length,
    missed,
    invented,
  };
}
