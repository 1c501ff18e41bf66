<?php

// @runs

function row(array $cells)
{
    ?>
<tr><?php foreach ($cells as $cell) : ?>
    <td><?= $cell, '!' ?></td>
    <?php endforeach ?></tr>
    <?php switch (count($cells)) : ?>
<?php case 2: ?>
two
    <?php endswitch;
}

row([1, 2]);
?>

<?xml after the last tag
