import { atlasView } from "./atlas";
import { characterView } from "./character";
import { compareView } from "./compare";
import { stagesView } from "./stages";
import type { View } from "./view";
import { wearingView } from "./wearing";

/** In the order of their tabs. */
export const VIEWS: View[] = [characterView, wearingView, compareView, stagesView, atlasView];
