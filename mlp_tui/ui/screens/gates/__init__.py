"""Gates and the playground: small problems whose whole input space fits on a map."""
