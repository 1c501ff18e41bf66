<?php

declare(strict_types=1);

use Shop\Product;
use Shop\ShopExtension;
use Twig\Environment;
use Twig\Error\Error;
use Twig\Loader\FilesystemLoader;

require __DIR__ . '/vendor/autoload.php';

$pages = (int) ($argv[1] ?? 100);
$digest = hash_init('md5');
mt_srand(2);

for ($page = 0; $page < $pages; ++$page) {
    if ($page % 50 === 0) {
        // A fresh environment and a new template from a string, as after a deployment.
        $twig = new Environment(new FilesystemLoader(__DIR__ . '/templates'), ['strict_variables' => true]);
        $twig->addExtension(new ShopExtension());
        $banner = $twig->createTemplate("{% import 'macros.html.twig' as ui %}Sale $page: {{ ui.stars(n % 5) }}");
    }
    $html = $twig->render('catalogue.html.twig', [
        'page' => $page + 1,
        'pages' => $pages,
        'banner' => $banner->render(['n' => $page]),
        'products' => array_map(Product::random(...), range($page * 12, $page * 12 + 11)),
    ]);
    hash_update($digest, $html);
    if ($page === 0) {
        echo $html;
    }
}

foreach (['broken.html.twig', 'catalogue.html.twig'] as $name) {
    try {
        $twig->render($name);
    } catch (Error $error) {
        $template = $error->getSourceContext()->getName();
        printf("%s in %s:%d\n", $error->getRawMessage(), $template, $error->getTemplateLine());
    }
}
echo hash_final($digest), "\n";
