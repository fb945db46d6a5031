<?php

spl_autoload_register(fn ($class) => require __DIR__ . "/src/$class.php");

$container = new Container();
$container->boot();
$workflow = new Workflow();

echo match ($argv[1]) {
    'teaser' => (new ArticleMapper())->fromRow(['title' => 'Rain', 'body' => 'More is due.'])->teaser(),
    'pages' => (new Paginator(new Settings()))->pages(45),
    'tags' => TagCloud::render(new TagStore('{"weather": 3}')),
    'status' => $workflow->badge($workflow->next(true)),
    'mail' => (new Newsletter())->send($container),
};
