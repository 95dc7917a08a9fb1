hidden
1 <= hidden <= 1000
