/** The part of a WebSocket that wirefault uses. `ws`, browsers, Deno and Bun all have it. */
export interface Socket<Data = string> {
  readonly readyState: number;
  readonly bufferedAmount?: number;
  /** Bun's server socket has this instead of `bufferedAmount`. */
  getBufferedAmount?(): number;
  /** Hono's `WSContext` exposes the buffer and `terminate` only on the socket that it wraps. */
  readonly raw?: unknown;
  send(data: Data): unknown;
  close(code?: number, reason?: string): unknown;
  terminate?(): unknown;
}

export type Sender<Data> = Omit<Socket<Data>, "close" | "terminate">;

export const OPEN = 1;
export const CLOSED = 3;
export const DEFAULT_MAX_BUFFERED_BYTES: number = 1024 * 1024;

export function isByteLimit(value: unknown): value is number {
  return typeof value === "number" && value >= 0;
}

export function getBufferedBytes<Data>(socket: Sender<Data>): number {
  const inner = socket.bufferedAmount === undefined ? unwrapSocket(socket) : socket;
  return inner.getBufferedAmount?.() ?? inner.bufferedAmount ?? 0;
}

export function unwrapSocket<Wrapper extends { readonly raw?: unknown }>(socket: Wrapper): Wrapper {
  return (socket.raw as Wrapper | undefined) ?? socket;
}

/** Returns the size of `data`. For a string it is the UTF-16 length, which never exceeds the UTF-8 byte length. */
export function getFrameSize(data: unknown): number {
  const { length, byteLength, size } = Object(data) as Partial<Record<string, number>>;
  return byteLength ?? length ?? size ?? 1;
}

/** Sends `data`, and returns false if it was dropped. Bun's `send` drops it and returns 0 when its buffer is full. */
export function trySend<Data>(socket: Sender<Data>, data: Data): boolean {
  return socket.send(data) !== 0 || !socket.getBufferedAmount || getFrameSize(data) === 0;
}
