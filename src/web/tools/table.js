// The table of tools. To add one, write it in a file in this folder and list it here.

import { bordersTool } from "./borders.js";
import { curveTool } from "./curve.js";
import { flowTool } from "./flow.js";
import { formTool } from "./form.js";
import { moveTool } from "./movement.js";
import { paintTool } from "./paint.js";
import { rangeTool } from "./range.js";
import { fireTool, viewTool } from "./sight.js";

/** The page opens with the first tool. */
export const TOOLS = [
  moveTool,
  fireTool,
  viewTool,
  flowTool,
  bordersTool,
  rangeTool,
  curveTool,
  formTool,
  paintTool,
];
