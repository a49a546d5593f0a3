// Servers that call themselves OpenAI-compatible differ in the fields that they accept.

interface Schema {
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, object>;
  required?: string[];
}

export interface ChatRequest {
  [field: string]: unknown;
  response_format?: { type: string; json_schema?: { name: string; schema: Schema } };
}

/** Without one of these the reply may be slower or vary, but is still right. */
const OPTIONAL = ["temperature", "reasoning_effort", "chat_template_kwargs", "stream_options"];

/** The request without what a server's refusal names. The schema and the tools always stay. */
export function relaxed(request: ChatRequest, refusal: string): ChatRequest {
  const next = { ...request };
  for (const field of OPTIONAL) if (refusal.includes(field)) delete next[field];
  if (refusal.includes("max_completion_tokens") && refusal.includes("max_tokens")) {
    next.max_completion_tokens ??= next.max_tokens;
    delete next.max_tokens;
  }
  const format = next.response_format?.json_schema;
  if (format && /response_format|schema/i.test(refusal)) {
    const json_schema = { ...format, schema: asOneObject(format.schema) };
    next.response_format = { type: "json_schema", json_schema };
  }
  return next;
}

/** OpenAI takes no choice of objects at the top of a schema. This one object allows each of them. */
function asOneObject(schema: Schema): Schema & { type?: string } {
  const { anyOf, oneOf, ...rest } = schema;
  const choices = anyOf ?? oneOf;
  if (!choices) return schema;
  const names = [...new Set(choices.flatMap(({ properties = {} }) => Object.keys(properties)))];
  const fields = names.map((name) => {
    const allowed = choices.flatMap(({ properties }) => properties?.[name] ?? []);
    return [name, { anyOf: allowed }];
  });
  return {
    ...rest,
    type: "object",
    properties: Object.fromEntries(fields),
    required: names.filter((name) => choices.every(({ required }) => required?.includes(name))),
  };
}
