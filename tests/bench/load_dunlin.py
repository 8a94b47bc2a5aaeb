import h5py
import torch
from torch import Tensor, nn


def load_dunlin(model: nn.Module, path: str) -> tuple[Tensor, Tensor]:
    """Fills a model of the same layers, and returns each input channel's mean and deviation."""
    modules = [m for m in model.modules() if isinstance(m, (nn.Linear, nn.Conv2d, nn.BatchNorm2d))]
    with h5py.File(path) as file, torch.no_grad():
        for module, layer in zip(modules, file["layers"].values(), strict=True):
            for name, stored in layer.items():
                tensor = torch.from_numpy(stored[...])
                if tensor.ndim == 4:
                    tensor = tensor.permute(0, 3, 1, 2)  # PyTorch has the channels first
                getattr(module, name).copy_(tensor.reshape_as(getattr(module, name)))
        model.eval()
        return torch.tensor(file["input_mean"][...]).float(), torch.tensor(file["input_deviation"][...]).float()
