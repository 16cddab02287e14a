// A worker gets no message while the page's thread is busy. So the viewer's script waits until a link's engine has started.
import { engineStart } from "./hosted.ts";

/** On a slow network, the page should show its progress instead. */
const MOST_WAIT_MS = 100;

if (engineStart) {
  document.body.hidden = true;
  await Promise.race([engineStart, new Promise((resolve) => setTimeout(resolve, MOST_WAIT_MS))]);
  document.body.hidden = false;
}
