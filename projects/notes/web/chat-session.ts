// What this tab remembers of its chat, across reloads and visits to the other pages.
import type { ChatEvent } from "../api/chat-run.ts";

export type Entry = ChatEvent | { type: "you"; text: string };

interface Session {
  conversation: string;
  entries: Entry[];
  /** The message whose last event has not arrived. */
  pending?: { message: string; key: string };
}

const NAME = "chat-v1";

export const session: Session = {
  conversation: crypto.randomUUID(),
  entries: [],
  ...JSON.parse(sessionStorage.getItem(NAME) ?? "{}"),
};

export const saveSession = (): void =>
  sessionStorage.setItem(
    NAME,
    JSON.stringify({ ...session, entries: session.entries.slice(-200) }),
  );

export const forgetSession = (): void => sessionStorage.removeItem(NAME);

export const pendingPath = (): string =>
  `/api/chat/${session.conversation}/${session.pending?.key}`;
