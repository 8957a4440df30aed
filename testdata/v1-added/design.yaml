design:
  rename: {stock: units_left}
