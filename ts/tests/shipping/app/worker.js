import { serve } from "tidewarp";
import { model } from "./model.js";

serve(model);
