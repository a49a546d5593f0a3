// What the three pages share. Text only ever enters a page as a text node, never as HTML.

type Child = Node | string | false | undefined;

export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export const find = <T extends HTMLElement>(selector: string, within: ParentNode = document): T =>
  within.querySelector<T>(selector)!;

export const field = (form: ParentNode, name: string): HTMLInputElement =>
  find(`[name="${name}"]`, form);

/** Shows a text in its place, or hides the place. */
export function say(place: HTMLElement, text = ""): void {
  place.textContent = text;
  place.hidden = !text;
}

export class RequestError extends Error {
  code?: string;
}

/** The API starts a message with the field's name. A person knows the field by its label. */
function withLabel(message: string): string {
  const labels: Record<string, string> = { title: "Title", body: "Details", tags: "Tags" };
  return message.replace(/^([a-z]+): /, (_, name: string) =>
    labels[name] ? `${labels[name]}: ` : "",
  );
}

/** A request to the API. It throws an error whose message can be shown as it is. */
export async function request(method: string, path: string, body?: object, init: RequestInit = {}) {
  const headers = { "content-type": "application/json", ...init.headers };
  const response = await fetch(path, {
    ...init,
    method,
    headers,
    body: JSON.stringify(body),
  }).catch((cause: unknown) => {
    throw new Error("The server does not answer. Start it again, then try once more.", { cause });
  });
  if (response.ok) return response;
  const { error, code } = await response.json();
  throw Object.assign(new RequestError(withLabel(error)), { code });
}

export const data = async <T>(...args: Parameters<typeof request>): Promise<T> =>
  (await (await request(...args)).json()).data;

/** A tag keeps its colour on every page and every visit. */
export function tinted<T extends HTMLElement>(node: T, tag: string): T {
  const sum = [...tag].reduce((total, letter) => (total * 31 + letter.codePointAt(0)!) % 9973, 7);
  node.style.setProperty("--hue", String((sum * 137) % 360));
  return node;
}
