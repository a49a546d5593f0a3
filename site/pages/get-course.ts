// How a reader gets the course: as a zip that the site holds, or from its repository.
import { isLessonPath } from "../../lib/kit/lesson/notebook.ts";
import { root } from "../../lib/kit/system/settings.ts";
import { courseFilesIn, folderTree, type Files } from "../generate/course-files.ts";
import { trackedFiles } from "../generate/repository.ts";
import type { Site, SiteFile } from "../generate/site.ts";
import { renderCode } from "../render/code.ts";
import type { PageContext } from "../render/context.ts";
import { html, type Html } from "../render/html.ts";
import { zipOf } from "../starters/project.ts";

const FOLDER = "workbook";
const ZIP = `${FOLDER}.zip`;

/** Settings, and notebooks beside the lessons, such as the copies that `npm run reset` keeps. */
const isPersonal = (path: string): boolean =>
  path.endsWith("/.env") || (/^notebooks\/.*\.ipynb/.test(path) && !isLessonPath(path));

/** In a clone, a file that git does not track may be private, and is left out. */
export function publishedFiles(dir: string, warn: (text: string) => void): Files {
  const tree = folderTree(dir);
  const tracked = trackedFiles(dir);
  function read(path: string): Buffer | undefined {
    if (isPersonal(path)) return undefined;
    if (!tracked.has("package.json") || tracked.has(path.normalize())) return tree.read(path);
    if (isLessonPath(path)) warn(`${ZIP} lacks ${path}. Run \`git add\` on it and on its files.`);
    return undefined;
  }
  return courseFilesIn({ ...tree, read });
}

export function courseZip({ warnings }: Site): SiteFile[] {
  const files = publishedFiles(root, (text) => warnings.add(text));
  return [{ path: ZIP, body: zipOf({ name: FOLDER, files }) }];
}

/** It ends in the course's folder, where `commands` follow. */
export function getCourse(context: PageContext, ...commands: string[]): Html {
  const { repository } = context.site.course;
  const inFolder = [`cd ${FOLDER}`, ...commands].join("\n");
  return html`<p class="actions">
      <a class="button primary" href="${context.root}${ZIP}" download>Download the course</a>
    </p>
    <p>Unzip it, and open a terminal where the folder <code>${FOLDER}</code> is.</p>
    ${renderCode(inFolder, "sh")}
    ${
      repository &&
      html`<p>Or get it with git:</p>
        ${renderCode(`git clone "${repository}" ${FOLDER}\n${inFolder}`, "sh")}`
    }`;
}
