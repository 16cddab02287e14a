import { ProfileError } from "./error.ts";
import type { Call, Crash, Method, Methods, Reply } from "./messages.ts";

/** A worker, as far as browsers and Node differ. */
export interface Thread {
  post(call: Call, transfer: ArrayBuffer[]): void;
  /** Whether it keeps a Node process alive. */
  setBusy(isBusy: boolean): void;
  terminate(): void;
}

export interface Platform {
  /** A worker that dies gives a `Crash` as its last reply. `onFailure` is for one that never ran. */
  spawn(onReply: (reply: Reply) => void, onFailure: (message: string) => void): Thread;
  /** The engine, or the module that reads binaries. */
  compile(module?: "binary"): Promise<WebAssembly.Module>;
  /** Node cannot hand a blob that is backed by a file to another thread. */
  readonly sharesBlobs: boolean;
}

type Answer<M extends Method> = Promise<Awaited<ReturnType<Methods[M]>>>;

interface Pending {
  method: Method;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

function errorOf({ crash, isOutOfMemory }: Crash): ProfileError {
  return isOutOfMemory
    ? new ProfileError("out-of-memory", "The engine ran out of memory.")
    : new ProfileError("engine-stopped", `The engine stopped unexpectedly (${crash}).`);
}

/** The page's end of one worker. Once it is closed or has crashed, every call rejects. */
export class Connection {
  onProgress: ((bytesRead: number, total?: number) => void) | undefined;
  /** Called on a crash, also if no call is under way. */
  onCrash: (() => void) | undefined;
  /** Called when the worker turns to another call, or to none. */
  onTurn: (() => void) | undefined;
  readonly #thread: Thread;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #crash: ProfileError | undefined;
  #started: { module: WebAssembly.Module; done: Promise<void> } | undefined;
  #ending: Error | undefined;

  constructor(platform: Platform) {
    this.#thread = platform.spawn(
      (reply) => this.#receive(reply),
      (message) => this.close(new ProfileError("unavailable", message)),
    );
  }

  get isClosed(): boolean {
    return this.#ending !== undefined;
  }

  /** The calls that have no answer yet. */
  get pending(): Method[] {
    return [...this.#pending.values()].map(({ method }) => method);
  }

  /** Why it ended, if it was not closed on purpose. */
  get crash(): ProfileError | undefined {
    return this.#crash;
  }

  /** Bytes among the arguments move to the worker, and are gone here. */
  call<M extends Method>(method: M, ...args: Parameters<Methods[M]>): Answer<M> {
    const moved = (args as unknown[]).filter((argument) => argument instanceof Uint8Array);
    const transfer = moved.map(({ buffer }) => buffer as ArrayBuffer);
    return new Promise((resolve, reject) => {
      if (this.#ending) throw this.#ending;
      const id = ++this.#lastId;
      this.#thread.post({ id, method, args }, transfer);
      this.#pending.set(id, { method, resolve, reject });
      if (this.#pending.size === 1) this.onTurn?.();
      this.#thread.setBusy(true);
    });
  }

  /** A worker that has been started already does not hold up its caller. */
  start(module: WebAssembly.Module): Promise<void> {
    if (this.#started?.module !== module) this.#started = { module, done: this.call("start", module) };
    return this.#started.done;
  }

  close(cause?: Error): void {
    if (this.#ending) return;
    const reason = (this.#ending = cause ?? new ProfileError("closed", "The profile is closed."));
    this.#thread.terminate();
    for (const pending of this.#pending.values()) pending.reject(reason);
    this.#pending.clear();
    this.onTurn?.();
  }

  #receive(reply: Reply): void {
    if (this.#ending) return;
    if ("bytesRead" in reply) return this.onProgress?.(reply.bytesRead, reply.total);
    if ("crash" in reply) {
      this.close((this.#crash = errorOf(reply)));
      return this.onCrash?.();
    }
    const pending = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    this.#thread.setBusy(this.#pending.size > 0);
    this.onTurn?.();
    if ("refusal" in reply) pending?.reject(new ProfileError(reply.code, reply.refusal, reply.line));
    else pending?.resolve(reply.value);
  }
}
