// Bytes as text that is safe anywhere in HTML: gzip, then base64.

/** A multiple of 3, so that no line but the last is padded and the lines join into one base64 text. */
const LINE_BYTES = 3 << 12;

type Bytes = Uint8Array<ArrayBuffer>;

/** Gives lines, because one string could not hold the largest profiles. */
export async function pack(bytes: ReadableStream<Bytes>): Promise<string[]> {
  const lines: string[] = [];
  let rest = "";
  const write = (chunk: Bytes): void => {
    for (let start = 0; start < chunk.length; start += LINE_BYTES) {
      rest += Reflect.apply(String.fromCharCode, null, chunk.subarray(start, start + LINE_BYTES)) as string;
      if (rest.length < LINE_BYTES) continue;
      lines.push(`${btoa(rest.slice(0, LINE_BYTES))}\n`);
      rest = rest.slice(LINE_BYTES);
    }
  };
  await bytes.pipeThrough(new CompressionStream("gzip")).pipeTo(new WritableStream({ write }));
  return [...lines, btoa(rest)];
}

export const packWhole = (content: BlobPart): Promise<string[]> => pack(new Blob([content]).stream());

export async function unpack(text: string, type = ""): Promise<Blob> {
  const lines = text.matchAll(/\S+/g);
  const packed = new ReadableStream<Bytes>({
    pull(controller) {
      const line = lines.next();
      if (line.done) return controller.close();
      const characters = atob(line.value[0]);
      const bytes = new Uint8Array(characters.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
      controller.enqueue(bytes);
    },
  });
  const blob = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).blob();
  return blob.slice(0, blob.size, type);
}
