import { browserPlatform } from "../engine/browser-platform.ts";
import { warmUp } from "../engine/load.ts";
import "../viewer/index.ts";
import { offerCommands } from "./commands.ts";
import { offerExamples } from "./examples.ts";
import { acceptChosenFiles, acceptDrops, acceptPastes } from "./inputs.ts";
import { Screens } from "./screens.ts";
import { offerThemes } from "./theme.ts";

const viewer = document.querySelector("proflens-viewer");
if (!viewer) throw new Error("The page has no viewer");
const screens = new Screens(viewer);

warmUp(browserPlatform);
offerThemes(viewer);
offerExamples(screens);
offerCommands();
acceptChosenFiles(screens);
acceptDrops(screens);
acceptPastes(screens);
