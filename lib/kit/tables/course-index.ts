// Keeps a Chroma collection equal to COURSES_FILE, embedding only the rows that changed.
import { createHash } from "node:crypto";
import { relative } from "node:path";
import type { Collection } from "chromadb";
import {
  batches,
  deleteRecords,
  openCollection,
  storedMetadata,
  upsertRecords,
  whileUpdating,
  type StoredRecord,
} from "../vectors/collections.ts";
import { about, type Course } from "./course.ts";
import { originOf, readCourses } from "./course-file.ts";
import { embedDocument } from "../vectors/embedder.ts";
import { root, settings } from "../system/settings.ts";

/** Each batch is stored at once, so an interrupted run loses no more than this. */
const BATCH = 64;

/** What each collection was last made equal to. An unchanged file gives the same array again. */
const synced = new Map<string, Course[]>();

/** The collection for rows that readCourses returned, brought up to date with their file. */
export async function courseCollection(courses: Course[]): Promise<Collection> {
  const { file, columns } = originOf(courses);
  // Relative, so that moving the course's folder keeps the index of a file inside it.
  const source = JSON.stringify([relative(root, file), columns]);
  const collection = await openCollection({ kind: "courses", model: settings.embedModel, source });
  if (synced.get(collection.id) !== courses) {
    // Read again under the lock: a process that waited must not write back an older file.
    await whileUpdating(collection, () => syncCourses(collection, readCourses(file, columns)));
    synced.set(collection.id, courses);
  }
  return collection;
}

const fingerprint = (course: Course): string =>
  createHash("sha256")
    .update(`${course.level}\n${about(course)}`)
    .digest("base64url");

/** Embeds new and changed rows, and deletes those that are gone. */
async function syncCourses(collection: Collection, courses: Course[]): Promise<void> {
  const stored = await storedMetadata(collection);
  const codes = new Set(courses.map(({ code }) => code));
  const gone = [...stored.keys()].filter((code) => !codes.has(code));
  await deleteRecords(collection, gone);

  const changed = courses.filter((one) => stored.get(one.code)?.hash !== fingerprint(one));
  const report = progress(changed.length);
  for (const batch of batches(changed, BATCH)) {
    const records: StoredRecord[] = [];
    // One text per call: a quantised model's vectors shift a little with their batch mates.
    for (const course of batch) {
      const metadata = { level: course.level.toLowerCase(), hash: fingerprint(course) };
      records.push({ id: course.code, embedding: await embedDocument(about(course)), metadata });
    }
    await upsertRecords(collection, records);
    report(batch.length);
  }
}

/** Reports on stderr every few seconds. A job of a batch or two passes in silence. */
function progress(total: number): (more: number) => void {
  let done = 0;
  let shownAt = 0;
  return (more) => {
    done += more;
    if (settings.unattended || total <= 2 * BATCH) return;
    if (done < total && Date.now() - shownAt < 3000) return;
    shownAt = Date.now();
    console.error(`Indexing ${settings.coursesSubject}: ${done} of ${total} rows`);
  };
}
