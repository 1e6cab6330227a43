import { serve } from "tidewarp";
import { model } from "./model.js";

setTimeout(() => serve(model), 200);
