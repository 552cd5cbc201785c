"""The page layer: view keys, panels, actions and widgets. It knows no feature. See `docs/panels.md`."""
