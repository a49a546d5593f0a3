// The part of the course's lockfile that a new project needs, so that it gets the tested versions.
type Ranges = Record<string, string>;

export interface Entry {
  dependencies?: Ranges;
  devDependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

export type Packages = Record<string, Entry>;

/** Where Node would find `name` from the package in the folder `from`. */
function locate(packages: Packages, from: string, name: string): string | undefined {
  if (!from) return `node_modules/${name}` in packages ? `node_modules/${name}` : undefined;
  const nested = `${from}/node_modules/${name}`;
  if (nested in packages) return nested;
  return locate(packages, from.slice(0, Math.max(0, from.lastIndexOf("/node_modules/"))), name);
}

function reachable(packages: Packages, ranges: Ranges, withOptional: boolean): Set<string> {
  const found = new Set<string>();
  function visit(from: string, name: string): void {
    const path = locate(packages, from, name);
    if (!path || found.has(path)) return;
    found.add(path);
    const {
      dependencies,
      optionalDependencies,
      peerDependencies = {},
      peerDependenciesMeta,
    } = packages[path];
    const peers = Object.keys(peerDependencies).filter(
      (it) => !peerDependenciesMeta?.[it]?.optional,
    );
    const needs = Object.keys({ ...dependencies, ...(withOptional && optionalDependencies) });
    for (const next of [...needs, ...peers]) visit(path, next);
  }
  for (const name of Object.keys(ranges)) visit("", name);
  return found;
}

export function lockfileFor(manifest: Entry & { name: string; version: string }, course: Packages) {
  const { name, version, dependencies = {}, devDependencies } = manifest;
  const all = { ...dependencies, ...devDependencies };
  const toRun = reachable(course, dependencies, true);
  const required = reachable(course, all, false);
  const entries = [...reachable(course, all, true)].sort().map((path) => {
    const flags = {
      dev: !toRun.has(path) || undefined,
      optional: !required.has(path) || undefined,
    };
    return [path, { ...course[path], ...flags, devOptional: undefined, peer: undefined }];
  });
  const packages = {
    "": { name, version, dependencies, devDependencies },
    ...Object.fromEntries(entries),
  };
  return { name, version, lockfileVersion: 3, requires: true, packages };
}
