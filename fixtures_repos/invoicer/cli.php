<?php

spl_autoload_register(fn ($class) => require __DIR__ . "/src/$class.php");

$invoice = new Invoice();
$invoice->addLine((object) ['cents' => 100]);
$taxes = new TaxTable();
$taxes->define('NL', 0.21);

var_dump(match ($argv[1]) {
    'due' => Terms::dueDate(new DateTimeImmutable('2025-01-01')),
    'lines' => $invoice->lineCount(),
    'tax' => $taxes->rate('NL'),
    'client' => (new ClientFactory())->make(['id' => 4, 'email' => 'a@example.com']),
});
