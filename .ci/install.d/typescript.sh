# shellcheck shell=bash
# TypeScript, and the declarations of Pulumi's runtime, with which tests check programs against Node.js SDKs.
apt_program npm npm

# npm_package NAME VERSION: one package, without its dependencies, in the tools folder's node_modules.
npm_package() {
  local folder="$SDKREGEN_TOOLS/typescript/node_modules/$1"
  [[ -f $folder/.specs && $(<"$folder/.specs") == "$2" ]] && return
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && npm pack --silent "$1@$2" >/dev/null && tar -xzf ./*.tgz --strip-components 1 && rm ./*.tgz)
  echo "$2" >"$folder/.specs"
}

npm_package typescript 5.9.3
npm_package @pulumi/pulumi 3.246.0
