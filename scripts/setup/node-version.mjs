// Written in old syntax on purpose: it has to run on the versions that it turns away.

/** @param {string} version Such as "20.19.1". */
export function isSupportedNode(version) {
  const [major, minor] = version.split(".").map(Number);
  // Vite and ESLint need require() of ES modules, which 21 and early 22 lack.
  return major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
}

export function checkNode() {
  if (isSupportedNode(process.versions.node)) return;
  console.error(
    `This is Node ${process.versions.node}, and the course needs 20.19 or newer (in the 22 line, 22.12). ` +
      "Install the LTS version from https://nodejs.org, open a new terminal and try again.",
  );
  process.exit(1);
}
