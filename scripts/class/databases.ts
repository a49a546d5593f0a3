// Each machine's own Chroma database. Lab machines cloned from one disk share even their
// workspace's id, and learners who name a collection by hand all call it "courses".
import { shortHash } from "../../lib/kit/system/hash.ts";

const DATABASES = "/api/v2/tenants/default_tenant/databases";
const BY_NAME = /^(GET|DELETE) \/collections\/[^/]+$/;
const WHOLE_DATABASE = /^\/collections(_count)?$/;

/** The path for a call in the caller's database, or undefined if its collection is not there. */
type Locate = (address: string, method: string, path: string) => Promise<string | undefined>;

export function machineDatabases(chroma: () => Promise<string>): Locate {
  // An id is never used again, so an entry here cannot become wrong.
  const owners = new Map<string, string>();

  /** It is made afresh each time, because the instructor may have deleted Chroma's folder. */
  async function create(name: string): Promise<void> {
    const headers = { "content-type": "application/json" };
    const body = JSON.stringify({ name });
    const reply = await fetch(`${await chroma()}${DATABASES}`, { method: "POST", headers, body });
    const text = await reply.text();
    if (!reply.ok && reply.status !== 409) throw new Error(text);
  }

  /** Chroma itself finds a collection by its id in any database. */
  async function owns(name: string, id: string): Promise<boolean> {
    if (!owners.has(id)) {
      await create(name);
      const reply = await fetch(`${await chroma()}${DATABASES}/${name}/collections`);
      if (!reply.ok) throw new Error(await reply.text());
      for (const one of (await reply.json()) as { id: string }[]) owners.set(one.id, name);
    }
    return owners.get(id) === name;
  }

  return async (address, method, path) => {
    const name = `machine-${shortHash(address)}`;
    if (WHOLE_DATABASE.test(path) || BY_NAME.test(`${method} ${path}`)) await create(name);
    else if (!(await owns(name, path.split("/")[2] ?? ""))) return undefined;
    return `${DATABASES}/${name}${path}`;
  };
}
