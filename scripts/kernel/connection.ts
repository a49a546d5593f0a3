// The client's end of Jupyter's wire protocol: four sockets, and signed messages.
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { Dealer, Subscriber } from "zeromq";

const DELIMITER = "<IDS|MSG>";
const HOST = "127.0.0.1";
const CHANNELS = ["shell", "control", "stdin", "iopub", "hb"] as const;

export type Channel = "shell" | "control" | "stdin";

export interface Received {
  type: string;
  /** The id of the request that caused it. */
  parent: string;
  content: Record<string, unknown>;
}

export interface Connection {
  /** The contents of the kernel's connection file. */
  info: object;
  /** Gives the message's id. */
  send(channel: Channel, type: string, content: object): string;
  close(): void;
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export async function connect(receive: (message: Received) => void): Promise<Connection> {
  const key = randomUUID();
  const session = randomUUID();
  const ports = await freePorts(CHANNELS.length);
  // The kernel finds the stdin socket by the shell socket's identity.
  const dealer = (): Dealer => new Dealer({ routingId: session, linger: 0, sendTimeout: 0 });
  const iopub = new Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  iopub.subscribe();
  const sockets = { shell: dealer(), control: dealer(), stdin: dealer(), iopub };

  Object.values(sockets).forEach(async (socket, index) => {
    socket.connect(`tcp://${HOST}:${ports[index]}`);
    for await (const frames of socket) {
      const parts = frames.map(String);
      const [header, parent, , content] = parts
        .slice(parts.indexOf(DELIMITER) + 2)
        .map((part) => JSON.parse(part));
      receive({ type: header.msg_type, parent: parent.msg_id, content });
    }
  });

  return {
    info: {
      ...Object.fromEntries(CHANNELS.map((name, index) => [`${name}_port`, ports[index]])),
      ip: HOST,
      transport: "tcp",
      signature_scheme: "hmac-sha256",
      key,
    },
    send(channel, type, content) {
      const msg_id = randomUUID();
      const date = new Date().toISOString();
      const header = { msg_id, msg_type: type, session, date, username: "", version: "5.3" };
      const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
      const signature = createHmac("sha256", key).update(parts.join("")).digest("hex");
      void sockets[channel].send([DELIMITER, signature, ...parts]);
      return msg_id;
    },
    close: () => Object.values(sockets).forEach((socket) => socket.close()),
  };
}
