/** Shows what the worker drew, at its size in CSS pixels. */
export function paint(
  canvas: HTMLCanvasElement,
  picture: { bitmap: ImageBitmap; width: number; height: number },
): void {
  const { bitmap, width, height } = picture;
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  if (context) context.globalCompositeOperation = "copy";
  context?.drawImage(bitmap, 0, 0);
  bitmap.close();
}
