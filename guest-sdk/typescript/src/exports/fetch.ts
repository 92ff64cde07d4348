// Imported before the author's code, which may keep a reference to `fetch`.

import { improveFetch } from "../fetch.ts";

improveFetch();
