import { serve } from "tidewarp";
import { walk } from "./replicated.js";

serve(walk);
