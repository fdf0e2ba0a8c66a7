/** The files that the visitor has given, by their paths. */

import { t } from "../../preferences";

const [MOST_FILES, MOST_MB] = [20_000, 200];

/** All else in a game's folder is passed over. */
const USEFUL = /\.(ldtk|ldtkl|world|tmx|tmj|tsx|tsj|tx|tj|json|xml|tiled-project|png)$/i;

/** Of an image, the reader needs only the header, for its size. */
const IMAGE_HEADER = 24;

export type Given = [path: string, file: File];

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const chosenFiles = (list: Iterable<File>) =>
  Array.from(list, (file): Given => [file.webkitRelativePath || file.name, file]);

function checkLimits(count: number, bytes: number): void {
  if (count <= MOST_FILES && bytes <= MOST_MB * 1e6) return;
  throw new Error(
    t(
      `That is over ${MOST_FILES} files or ${MOST_MB} MB. Give only the folder of the levels.`,
      `Eso pasa de ${MOST_FILES} archivos o ${MOST_MB} MB. Da solo la carpeta de los niveles.`,
    ),
  );
}

async function* filesUnder(entry: FileSystemEntry): AsyncGenerator<Given> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return yield [entry.fullPath.slice(1), file];
  }
  // A folder is listed a batch at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  for (let batch = await next(); batch.length; batch = await next()) {
    for (const inner of batch) if (!/^(\.|node_modules$)/.test(inner.name)) yield* filesUnder(inner);
  }
}

/** Call this within the event, after which its items are gone. */
export async function droppedFiles({ items }: DataTransfer): Promise<Given[]> {
  const dropped = Array.from(items, (item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const all: Given[] = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) for await (const given of filesUnder(entry)) checkLimits(all.push(given), 0);
    else if (file) all.push([file.name, file]);
  }
  return all;
}

export async function contentsOf(given: Given[]): Promise<Map<string, ArrayBuffer>> {
  const blobs = given
    .filter(([path]) => USEFUL.test(path))
    .map(([path, file]) => [path, /\.png$/i.test(path) ? file.slice(0, IMAGE_HEADER) : file] as const);
  checkLimits(
    blobs.length,
    blobs.reduce((sum, [, { size }]) => sum + size, 0),
  );
  const contents = new Map<string, ArrayBuffer>();
  for (const [path, blob] of blobs) contents.set(path, await blob.arrayBuffer());
  return contents;
}

/**
 * Finds what a level refers to. A file that came on its own has lost its outer folders, and a level
 * that was made on Windows may spell a name in another case.
 */
export function finder(files: Map<string, ArrayBuffer>): (path: string) => ArrayBuffer | undefined {
  const caseless = new Map(Array.from(files, ([path, contents]) => [path.toLowerCase(), contents]));
  return (path) => {
    const endings = path.split("/").map((_, skipped, parts) => parts.slice(skipped).join("/"));
    return endings.map((ending) => files.get(ending) ?? caseless.get(ending.toLowerCase())).find(Boolean);
  };
}
