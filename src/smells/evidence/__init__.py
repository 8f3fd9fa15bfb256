"""What several consistency rules look at. Each piece is worked out once a run, through `Scope.shared`."""
