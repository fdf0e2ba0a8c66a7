image: m.pgm
resolution: 0.5
origin: [1, 2, 0.3]
negate: 0
mode: scale
occupied_thresh: 0.65
free_thresh: 0.2
====
P2 2 2 255 0 205 254 0 