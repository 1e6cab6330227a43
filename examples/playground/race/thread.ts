import { serve } from "tidewarp";
import { phold } from "tidewarp/phold";

serve(phold);
