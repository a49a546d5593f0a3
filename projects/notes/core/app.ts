/** What the program calls itself, in its pages and its help. */
export const APP = { name: "Notes", command: "npm run notes --" };
