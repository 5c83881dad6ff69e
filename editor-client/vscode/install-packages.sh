# Sourced in this folder: installs the locked packages, unless they are there.
if ! cmp -s package-lock.json node_modules/installed.json; then
    npm ci --no-audit --no-fund --ignore-scripts
    cp package-lock.json node_modules/installed.json
fi
