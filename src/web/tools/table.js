// The table of tools. To add one, write it in a file in this folder and list it here.

import { curveTool } from "./curve.js";
import { formTool } from "./form.js";
import { flowTool, moveTool } from "./movement.js";
import { paintTool } from "./paint.js";
import { rangeTool } from "./range.js";
import { fireTool, viewTool } from "./sight.js";

/** The page opens with the first tool. */
export const TOOLS = [
  moveTool,
  fireTool,
  viewTool,
  flowTool,
  rangeTool,
  curveTool,
  formTool,
  paintTool,
];
