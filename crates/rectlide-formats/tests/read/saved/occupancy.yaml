image: occupancy.pgm
resolution: 0.5
origin: [-1, 2, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
