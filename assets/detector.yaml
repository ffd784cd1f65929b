# A narrow YOLO with three Detect branches, all at stride 8: ink (text and icons), boxed controls, containers.
nc: 16  # presence, up to 13 kinds, disabled, checked
reg_max: 1
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [24, 6, 4, 1]]
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]]  # 3: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]]  # 5: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]  # 14
  - [14, 1, Conv, [32, 1, 1]]
  - [14, 1, Conv, [32, 1, 1]]
  - [14, 1, Conv, [32, 1, 1]]
  - [[15, 16, 17], 1, Detect, [nc]]
