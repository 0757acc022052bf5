corpus: {loader: demo}
