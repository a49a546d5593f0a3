// The API's manual, drawn from its OpenAPI document, with a form to try each operation.
import { element, field, find } from "./page.ts";

interface Schema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
}

type Content = Record<string, { schema: Schema; example?: object }>;

interface Operation {
  summary: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content: Content }>;
}

/** A schema, written as a TypeScript type. */
function typeOf(schema: Schema, indent = ""): string {
  const { anyOf, items, properties, required = [] } = schema;
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (anyOf) return anyOf.map((one) => typeOf(one, indent)).join(" | ");
  if (items) return `${typeOf(items, indent)}[]`;
  if (!properties) return [schema.type ?? "unknown"].flat().join(" | ");
  const lines = Object.entries(properties).map(([name, one]) => {
    const comment = one.description ? `  // ${one.description}` : "";
    return `${indent}  ${name}${required.includes(name) ? "" : "?"}: ${typeOf(one, `${indent}  `)}${comment}`;
  });
  return `{\n${lines.join("\n")}\n${indent}}`;
}

const block = (text: string): HTMLElement => element("pre", { tabIndex: 0 }, text);

async function tryOut(method: string, path: string, operation: Operation, form: HTMLFormElement) {
  const query = new URLSearchParams();
  const headers: Record<string, string> = { "content-type": "application/json" };
  for (const { name, in: place } of operation.parameters ?? []) {
    const { value } = field(form, name);
    if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value && place === "query") query.set(name, value);
    else if (value) headers[name] = value;
  }
  const body = operation.requestBody && field(form, "body").value;
  const response = await fetch(`${path}?${query}`, { method: method.toUpperCase(), headers, body });
  const isJson = response.headers.get("content-type")?.includes("json");
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  return `${response.status} ${response.statusText}\n${text.trim()}`;
}

function section(method: string, path: string, operation: Operation): HTMLElement {
  const { summary, description, parameters = [], requestBody, responses } = operation;
  const body = requestBody?.content["application/json"];
  const result = element("pre", { className: "result", role: "status", hidden: true, tabIndex: 0 });
  const form = element(
    "form",
    {},
    ...parameters.map(({ name, in: place, required = false, description = "" }) =>
      element(
        "label",
        {},
        `${name} (${place})`,
        element("input", { name, required, placeholder: description }),
      ),
    ),
    body &&
      element(
        "label",
        { className: "wide" },
        "Body",
        element("textarea", { name: "body", value: JSON.stringify(body.example ?? {}, null, 2) }),
      ),
    element(
      "div",
      { className: "wide" },
      element("button", { className: "primary" }, "Send request"),
    ),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    result.textContent = await tryOut(method, path, operation, form).catch(String);
    result.hidden = false;
  };
  const [[, worked]] = Object.entries(responses);
  const statuses = Object.entries(responses).map(([status, { description }]) =>
    element("li", {}, element("code", {}, status), ` ${description}`),
  );
  return element(
    "details",
    { className: "card" },
    element(
      "summary",
      {},
      element("b", { className: method }, method.toUpperCase()),
      element("code", {}, path),
      element("span", { className: "muted" }, summary),
    ),
    description && element("p", {}, description.replaceAll("`", "")),
    form,
    result,
    body && element("h2", {}, "Body"),
    body && block(typeOf(body.schema)),
    element("h2", {}, "Replies"),
    element("ul", {}, ...statuses),
    block(typeOf(Object.values(worked.content)[0].schema)),
  );
}

const { info, paths } = (await (await fetch("/openapi.json")).json()) as {
  info: { description: string };
  paths: Record<string, Record<string, Operation>>;
};
find("#about").textContent = info.description;
for (const [path, operations] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(operations)) {
    find("#operations").append(section(method, path, operation));
  }
}
