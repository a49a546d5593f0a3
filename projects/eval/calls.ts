// Judging calls by their arguments, with BFCL's rules. No model takes part.
import type { Outcome } from "../agent/conversation.ts";

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON schema. */
  parameters: Record<string, unknown>;
}

export interface WantedCall {
  name: string;
  /** The values that each argument may have. Among them, "" means that it may be left out. */
  args: Record<string, unknown[]>;
}

type Call = Pick<Outcome["toolCalls"][number], "name" | "args">;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** "April 1, 2024" and "april 1 2024" are one value. */
const standardize = (text: string): string =>
  text
    .replace(/[ ,./_*^-]/g, "")
    .replaceAll("'", '"')
    .toLowerCase();

/** No type is converted: "5" is not 5. A list keeps its order. */
function sameValue(given: unknown, accepted: unknown): boolean {
  if (typeof accepted === "string") {
    return typeof given === "string" && standardize(given) === standardize(accepted);
  }
  if (Array.isArray(accepted)) {
    if (!Array.isArray(given) || given.length !== accepted.length) return false;
    return accepted.every((item, index) => sameValue(given[index], item));
  }
  if (isObject(accepted)) return isObject(given) && !argumentFault(given, accepted);
  return given === accepted;
}

function argumentFault(
  given: Record<string, unknown>,
  wanted: Record<string, unknown>,
): string | undefined {
  const extra = Object.keys(given).find((name) => !Object.hasOwn(wanted, name));
  if (extra !== undefined) return `"${extra}" was not asked for`;
  for (const [name, values] of Object.entries(wanted)) {
    const accepted = Array.isArray(values) ? values : [values];
    if (!Object.hasOwn(given, name)) {
      if (!accepted.includes("")) return `"${name}" is missing`;
    } else if (!accepted.some((value) => sameValue(given[name], value))) {
      const choices = accepted.map((value) => (value === "" ? "left out" : JSON.stringify(value)));
      return `"${name}" is ${JSON.stringify(given[name])}, not ${choices.join(" or ")}`;
    }
  }
  return undefined;
}

function callFault(call: Call, wanted: WantedCall, offered: ToolDefinition[]): string | undefined {
  if (call.name !== wanted.name) return `called ${call.name}, not ${wanted.name}`;
  const { required = [], properties = {} } = (offered.find(({ name }) => name === call.name)
    ?.parameters ?? {}) as { required?: string[]; properties?: Record<string, { type?: string }> };
  const missing = required.find((name) => !Object.hasOwn(call.args, name));
  // An accepted "" is permission to leave an argument out, and no value for a number or a list.
  const blank = Object.keys(call.args).find(
    (name) => call.args[name] === "" && (properties[name]?.type ?? "string") !== "string",
  );
  const fault =
    (missing && `"${missing}" is missing`) ??
    (blank && `"${blank}" has the wrong type`) ??
    argumentFault(call.args, wanted.args);
  return fault && `${call.name}: ${fault}`;
}

/** What is wrong with the calls, or undefined if each wanted one was made once, in any order. */
export function faultInCalls(
  made: Call[],
  wanted: WantedCall[] | "any",
  offered: ToolDefinition[] = [],
): string | undefined {
  if (wanted === "any") return made.length > 0 ? undefined : "used no tool, but needed one";
  if (wanted.length === 0 && made.length > 0) return `used ${made[0].name}, but needed no tool`;
  if (made.length !== wanted.length) {
    return `made ${made.length} ${made.length === 1 ? "call" : "calls"}, not ${wanted.length}`;
  }
  // One call can fit two wanted ones. Taking the first that fits would make the order matter.
  const takenBy = new Map<Call, WantedCall>();
  function assign(one: WantedCall, tried: Set<Call>): boolean {
    return made.some((call) => {
      if (tried.has(call) || callFault(call, one, offered)) return false;
      tried.add(call);
      const rival = takenBy.get(call);
      if (rival && !assign(rival, tried)) return false;
      takenBy.set(call, one);
      return true;
    });
  }
  const [unmet] = wanted.filter((one) => !assign(one, new Set()));
  if (!unmet) return undefined;
  const spare = made.filter((call) => !takenBy.has(call));
  return callFault(spare.find(({ name }) => name === unmet.name) ?? spare[0], unmet, offered);
}
