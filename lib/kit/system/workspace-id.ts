// Thirty lab machines can have the same user, path and host name, so a workspace is known by a
// random id. It also lets a workspace keep its indexes when its folder moves.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "atomically";
import { WorkbookError } from "./errors.ts";
import { parseObject } from "./json.ts";
import { installOnce } from "./install-once.ts";
import { settings } from "./settings.ts";

export async function workspaceId(): Promise<string> {
  const file = join(settings.workspaceDir, "id.json");
  const create = () => writeFile(file, `${JSON.stringify({ version: 1, id: randomUUID() })}\n`);
  await installOnce(file, () => existsSync(file), create);
  const { version, id } = parseObject(readFileSync(file, "utf8")) ?? {};
  if (version === 1 && typeof id === "string" && id) return id;
  throw new WorkbookError(
    `${file} is damaged, or comes from a newer version of the course.`,
    "Delete it: it only names your search indexes, which are then built again.",
  );
}
