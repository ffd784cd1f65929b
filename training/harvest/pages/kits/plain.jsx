import { serve } from "../desktop.jsx";
import { native } from "./native.jsx";

serve(native);
