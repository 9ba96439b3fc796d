// In the server's pages, the map gets its data and its searches from the page around its frame. See map.js.
"use strict";
if (!window.frameElement) location.replace("./#/map");
const {data, source} = window.frameElement.map;

