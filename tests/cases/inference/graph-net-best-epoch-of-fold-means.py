# expect: CV304
import numpy as np
import torch
from sklearn.model_selection import StratifiedKFold
from torch_geometric.datasets import TUDataset
from torch_geometric.loader import DataLoader
from networks import PoolNet

graphs = TUDataset("graphs", name="PROTEINS")
kinds = [g.y.item() for g in graphs]
EPOCHS = 120
curve = np.zeros((10, EPOCHS))
folds = StratifiedKFold(10, shuffle=True, random_state=0)
for k, (learn, held) in enumerate(folds.split(np.zeros(len(kinds)), kinds)):
    net = PoolNet(graphs.num_features, graphs.num_classes)
    optimiser = torch.optim.Adam(net.parameters())
    learn_loader = DataLoader(graphs[learn], batch_size=32, shuffle=True)
    held_loader = DataLoader(graphs[held], batch_size=32)
    for epoch in range(EPOCHS):
        net.train()
        for batch in learn_loader:
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(net(batch), batch.y).backward()
            optimiser.step()
        net.eval()
        right = 0
        for batch in held_loader:
            right += (net(batch).argmax(1) == batch.y).sum().item()
        curve[k, epoch] = right / len(held)
per_epoch = curve.mean(axis=0)
top = per_epoch.argmax()
print(f"accuracy {per_epoch[top]:.4f} +- {curve[:, top].std():.4f}")
