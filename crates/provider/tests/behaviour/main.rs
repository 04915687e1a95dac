mod every_type;
