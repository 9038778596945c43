// All that the form knows of particular kinds and settings. Without an entry here, one still appears.
import type { SettingValue } from "../types";

interface Presentation {
  title?: string;
  /** Settings that are shown first, beside those that the kind requires. */
  main?: string[];
  /** Where the form starts from something other than the default, because a view needs it. */
  start?: Record<string, SettingValue>;
  formats?: string[];
}

export const PRESENTATIONS: Record<string, Presentation> = {
  retopo: {
    title: "Retopologize",
    main: ["quads", "adaptivity", "symmetry"],
    start: { distance_model: true },
    formats: ["glb", "obj"],
  },
  import: { main: ["retopo", "lods", "compress"] },
  unwrap: { main: ["resolution", "margin"] },
  pack: { title: "Repack", main: ["resolution", "margin"] },
  bake: { main: ["bake", "resolution"] },
  rig: { main: ["face_forward", "grow_cloth", "clips"], formats: ["json", "glb"] },
  view: { title: "Light copy", main: ["triangles"] },
};

/** Said after a setting's help. */
export const HINTS: Record<string, string> = { quads: "Move the slider to see a preview." };

export const GROUP_TITLES: Record<string, string> = {
  "": "More settings",
  remesh: "Remeshing",
  maps: "Baked maps",
  hold: "Holding the weapon",
  run: "Running",
};
