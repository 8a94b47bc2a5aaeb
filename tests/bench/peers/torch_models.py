"""The yardstick's networks, which Dunlin's follow layer for layer."""

from torch import Tensor, nn


def conv_bn(inputs: int, outputs: int, size: int, stride: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs)]


class Residual(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int, bottleneck: bool) -> None:
        super().__init__()
        relu = nn.ReLU(inplace=True)
        self.outputs = 4 * width if bottleneck else width
        if bottleneck:
            body = [*conv_bn(inputs, width, 1), relu, *conv_bn(width, width, 3, stride), relu,
                    *conv_bn(width, self.outputs, 1)]
        else:
            body = [*conv_bn(inputs, width, 3, stride), relu, *conv_bn(width, width, 3)]
        self.body = nn.Sequential(*body)
        same = stride == 1 and inputs == self.outputs
        self.skip = nn.Identity() if same else nn.Sequential(*conv_bn(inputs, self.outputs, 1, stride))

    def forward(self, x: Tensor) -> Tensor:
        return self.body(x).add_(self.skip(x)).relu_()


def build(name: str, side: int, channels: int, classes: int, hidden: int = 256) -> nn.Module:
    relu = nn.ReLU(inplace=True)
    if name == "linear":
        return nn.Sequential(nn.Flatten(), nn.Linear(side * side * channels, classes))
    if name == "mlp":
        return nn.Sequential(nn.Flatten(), nn.Linear(side * side * channels, hidden), relu,
                             nn.Linear(hidden, hidden), relu, nn.Linear(hidden, classes))
    if name == "cnn":
        return nn.Sequential(nn.Conv2d(channels, 32, 3, 1, 1), relu, nn.MaxPool2d(2),
                             nn.Conv2d(32, 64, 3, 1, 1), relu, nn.MaxPool2d(2), nn.Flatten(),
                             nn.Linear(64 * (side // 4) ** 2, 128), relu, nn.Linear(128, classes))
    base, depths, bottleneck = {"resnet20": (16, (3, 3, 3), False), "resnet18": (64, (2, 2, 2, 2), False),
                                "resnet50": (64, (3, 4, 6, 3), True)}[name]
    layers, inputs = [*conv_bn(channels, base, 3), relu], base
    for stage, depth in enumerate(depths):
        for block in range(depth):
            residual = Residual(inputs, base << stage, 2 if stage and not block else 1, bottleneck)
            layers.append(residual)
            inputs = residual.outputs
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(inputs, classes))
