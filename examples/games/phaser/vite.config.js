// The level and the linked package lie outside this folder.
export default { server: { fs: { allow: ["..", "../../../bindings/js/dist"] } } };
