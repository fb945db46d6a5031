<?php

function price(array $prices, string $item)
{
    return $prices[$item];
}

echo price(['tea' => 3], 'jam');
